"""A puzzle as one HTML file that plays in a browser. `page.py` joins `content.py` to `static/`."""
