"""What a set of results says: rankings, tests of significance, tables and plots."""
