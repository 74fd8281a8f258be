"""The steps of project.yml. They belong to the checkout, and are not installed."""
