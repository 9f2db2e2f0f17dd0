"""What is to be checked, as plain data over kernel terms. Lemma files and documents both become a `Theory`."""
