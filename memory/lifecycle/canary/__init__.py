"""Looking for a word in everything that the product stores."""
