"""Real problems and solutions: their answers, their evidence, and errors injected into them."""
