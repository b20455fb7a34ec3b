ital ne
