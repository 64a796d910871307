schemaVersion: 1
entries:
  - commit: "5d91a441717f834a176cb3c9cbff588e3371cc59"
    expect_fire: [guarantee-weakened]
    note: It took a require and two assertions out of examples/support
  - commit: "5ba4ca2596a816f21ab7c762ab6a25de2517f75f"
    expect_fire: [stored-format-changed]
    note: It added a table to the database
