"""Plug-ins and parameters. These modules load only when an encoding's name has one."""
