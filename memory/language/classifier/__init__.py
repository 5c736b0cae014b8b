"""Small heads on MiniLM, n-grams and the rules' cues. training/extractor rebuilds the weights."""
