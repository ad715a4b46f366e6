"""One run of one encoding or command on one instance, in a process of its own with hard caps."""
