"""From the scores of an output layer to what is predicted: a class, tags that fit, or spans."""
