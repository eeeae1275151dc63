from plangate.cli import console

console()
