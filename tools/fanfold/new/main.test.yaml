# fanfold test runs these. Numbers are octal, unless they end in a dot.
tests:
  - name: the whole program
    expect:
      output: "The sum is 10\n"

  - name: SUM adds words
    set: {R1: TABLE, R2: 3}
    memory: {TABLE: [10, 20, 30]}
    call: SUM
    expect:
      that: [R0 == 60]
      preserves: [R3, R4, R5]
