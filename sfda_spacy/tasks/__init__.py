"""One folder for each task. Nothing outside a folder knows its task's name."""

from sfda_spacy.core.task import Labeller, ModelOptions, Task, get_task
from sfda_spacy.moved import forwarding

__all__ = ["Labeller", "ModelOptions", "Task", "get_task"]

__getattr__ = forwarding(__name__)
