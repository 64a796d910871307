schemaVersion: 1
entries:
  - commit: "94536ef10ba60f8f4d3b2eddd4d42953eca2cd3c"
    expect_silent: [concerns-edited, guarantee-weakened, private-key-added, stored-format-changed, test-focused]
    note: Add the escrow, bank, orders and interlock examples
  - commit: "0f5fbc6df7e36b209426910263165a17c4e2b68f"
    expect_silent: [concerns-edited, guarantee-weakened, private-key-added, stored-format-changed, test-focused]
    note: Add the demo's concerns chapter, and play the walk with the docs' runner
  - commit: "a224cf9b9a8fe04e908ba495dadf0d02a6af43a6"
    expect_silent: [concerns-edited, guarantee-weakened, private-key-added, stored-format-changed, test-focused]
    note: Test statements, sharing, state, SQLite and test cells
  - commit: "1da33257b01f08dd01d0b5828c9e89fcb344727b"
    expect_silent: [concerns-edited, guarantee-weakened, private-key-added, stored-format-changed, test-focused]
    note: Serve a program over HTTP
  - commit: "02898e04c04087969642917037447e796c5744d8"
    expect_silent: [concerns-edited, guarantee-weakened, private-key-added, stored-format-changed, test-focused]
    note: Compute the structural delta, and add soma diff
  - commit: "765a18f67f53c4994ba79a831eb3483c69f3f234"
    expect_silent: [concerns-edited, guarantee-weakened, private-key-added, stored-format-changed, test-focused]
    note: Prove rules with Z3, and replay the runs that break them
  - commit: "5d72429653cdab3fc6f1861642bce83522e8cb46"
    expect_silent: [concerns-edited, guarantee-weakened, private-key-added, stored-format-changed, test-focused]
    note: Add the support example, the model benchmarks and tests with real processes
  - commit: "e2d6e6a0cc7db47f5b9199d8fff60661d9df9b20"
    expect_silent: [concerns-edited, guarantee-weakened, private-key-added, stored-format-changed, test-focused]
    note: Check think, tasks, hordes and votes before they run
  - commit: "90e1634fa1ba468e1db6338ae97442d2fab8388f"
    expect_silent: [concerns-edited, guarantee-weakened, private-key-added, stored-format-changed, test-focused]
    note: Test the proofs about handlers, and document the guarantees
  - commit: "a26f6ac59538f51f36deda932e69ef74bd008328"
    expect_silent: [concerns-edited, guarantee-weakened, private-key-added, stored-format-changed, test-focused]
    note: Measure a growing String in constant time
