from memsteward.cli import main

raise SystemExit(main())
