"""Whoever runs the tasks: this process, others on this machine, or a cluster."""
