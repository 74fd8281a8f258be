"""Neural predictors. Only this folder knows about word pieces."""
