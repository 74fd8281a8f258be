# For `python -m benchmarks.published`. Every other recipe runs at its full schedule.
format: 1

recipes:
  # In full, up to 30 rounds of three epochs at a batch of 2: over 100,000 steps.
  time/su-2022: {budget.max_rounds: 2, budget.max_examples: 2000}
