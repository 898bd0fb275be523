from mptsite.cli import main

main(prog_name="mpt")
