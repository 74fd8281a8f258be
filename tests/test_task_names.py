import pytest

from scripts.task_names import comparisons


@pytest.mark.parametrize(
    ("code", "refused"),
    [
        ('if task == "time": pass', True),
        ('x = task.name not in ("time", "other")', True),
        ('match task:\n    case "negation": pass', True),
        ('LIMITS = {"time": 1, "negation": 2}', True),
        ('TASKS = ("time", "negation")', True),
        ('say("time")', False),
        ("if task == other: pass", False),
    ],
)
def test_comparison_with_a_tasks_name_is_found(code, refused):
    assert any(comparisons(code, {"time", "negation"})) == refused
