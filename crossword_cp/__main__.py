from crossword_cp.cli import main

main()
