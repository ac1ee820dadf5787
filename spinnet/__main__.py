import sys

from spinnet.cli import main

sys.exit(main())
