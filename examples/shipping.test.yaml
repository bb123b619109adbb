# weir test examples/shipping.test.yaml
cases:
  - name: the sample parcels
    expect:
      outputs: {quote: 3 parcels cost 21.50 EUR.}
  - name: a heavy parcel pays for each kilogram over five
    inputs: {weights: [0.4, 31]}
    expect:
      outputs: {quote: 2 parcels cost 25.00 EUR.}
      path: [parcels, fee, parcels, fee, parcels, quote]
