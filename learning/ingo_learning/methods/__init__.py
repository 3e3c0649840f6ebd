"""The learning methods: codeword discovery, Hada's method, polarity, senses and WORD GINI."""
