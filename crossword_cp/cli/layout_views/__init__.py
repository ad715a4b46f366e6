"""The answers of `layout` that go beyond listing and counting one problem's solutions."""
