from warherd._cli import main

main()
