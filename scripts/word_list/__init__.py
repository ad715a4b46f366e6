"""The parts of build_word_list.py: one module for each source, and English inflection."""
