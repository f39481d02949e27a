from memtui.cli.main import main

main(prog_name="memtui")
