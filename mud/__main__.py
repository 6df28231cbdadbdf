from mud.cli.main import main

main()
