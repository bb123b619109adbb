# ./weir-custom run workflows/count_words.yaml --event '{"name": "a.txt", "text": "one two"}'
name: Count words
nodes:
  dropped: {type: file_dropped}
  count: {type: word_count}
edges:
  - dropped.text -> count.text
outputs:
  name: dropped.name
  words: count.words
