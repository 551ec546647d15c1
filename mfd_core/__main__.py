from mfd_core.command.main import main

raise SystemExit(main())
