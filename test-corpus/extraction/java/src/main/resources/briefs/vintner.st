You are a vintner. Pair each dish with a wine from the list.
