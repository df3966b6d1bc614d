"""`python -m eha`."""

from eha.cli import main

if __name__ == "__main__":
    main()
