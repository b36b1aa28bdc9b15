from nfisac.cli import main

main()
