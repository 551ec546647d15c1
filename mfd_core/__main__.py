from mfd_core.cli import main

raise SystemExit(main())
