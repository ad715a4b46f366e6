"""Every job as one public function, which owns its defaults and returns a typed result."""
