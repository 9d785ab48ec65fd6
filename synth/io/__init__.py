"""What is read and stored: dataset folders, users' tables, and language models with their cache."""
