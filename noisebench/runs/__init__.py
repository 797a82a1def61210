"""From a model and a suite to stored predictions, and from those to scores."""
