from ligature.cli import main

main()
