# weir run examples/shipping.yaml
# weir run examples/shipping.yaml --input 'weights=[0.4, 31]'
name: Shipping quote
description: Loops over parcels, picks a fee for each, and adds them up.
inputs:
  weights: {to: parcels.items, description: Each parcel's weight in kilograms.}
nodes:
  parcels:
    type: foreach
    config: {items: [1.5, 12, 4]}
  fee:
    type: data_mapper
    inputs: [kg]
    outputs: {euros: "kg <= 5 ? 6 : 6 + (kg - 5) * 0.5"}
  quote:
    type: prompt_template
    inputs: [fees]
    config:
      template: "{{ fees|length }} parcels cost {{ fees|reduce((sum, fee) => sum + fee)|number_format(2) }} EUR."
edges:
  - parcels.current_item -> fee.kg
  - fee.euros -> parcels.loop_back
  - parcels.collected_results -> quote.fees
outputs:
  quote: quote.prompt
