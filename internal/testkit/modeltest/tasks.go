package modeltest

import (
	"cmp"
	"errors"
	"hash/fnv"
	"net/http"
	"slices"
	"strings"
	"unicode"
)

// Dimensions is the length of the mock's vectors.
const Dimensions = 256

// synonyms give vectors something to find that a search for words does not.
var synonyms = map[string]string{"puppy": "dog", "automobile": "car", "reimbursement": "refund"}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Vector counts a text's words, so texts that share words lie close.
func Vector(text string) []float64 {
	vector := make([]float64, Dimensions)
	for _, word := range wordsOf(text) {
		hash := fnv.New32a()
		hash.Write([]byte(cmp.Or(synonyms[word], word)))
		vector[hash.Sum32()%Dimensions]++
	}
	return vector
}

func (m *Mock) embed(x *exchange) error {
	var sent struct {
		Model  string
		Input  []string
		Format string `json:"encoding_format"`
	}
	if err := strictly(x.body, &sent); err != nil || sent.Model == "" || len(sent.Input) == 0 || len(sent.Input) > 2048 || slices.Contains(sent.Input, "") {
		return cmp.Or(err, errors.New("a model and 1 to 2048 texts are required, none of them empty"))
	}
	m.mu.Lock()
	m.embedded = append(m.embedded, sent.Input...)
	m.mu.Unlock()
	var data []object
	tokens := 0
	for i, text := range slices.Backward(sent.Input) { // Only the index gives the order.
		data, tokens = append(data, object{"object": "embedding", "index": i, "embedding": Vector(text)}), tokens+len(wordsOf(text))
	}
	x.json(http.StatusOK, object{"object": "list", "model": sent.Model, "data": data, "usage": object{"prompt_tokens": tokens, "total_tokens": tokens}})
	return nil
}

// moderate flags the word "attack" as violence.
func moderate(x *exchange) error {
	var sent struct{ Model, Input string }
	if err := strictly(x.body, &sent); err != nil {
		return err
	}
	flagged, score := slices.Contains(wordsOf(sent.Input), "attack"), 0.01
	if flagged {
		score = 0.9
	}
	x.json(http.StatusOK, object{"id": "modr-mock", "model": sent.Model, "results": []object{{
		"flagged": flagged, "categories": object{"hate": false, "violence": flagged}, "category_scores": object{"hate": 0.01, "violence": score},
	}}})
	return nil
}

// rerank scores a text by the share of the query's words that it has.
func rerank(x *exchange) error {
	var sent struct {
		Model, Query string
		Documents    []string
	}
	if err := strictly(x.body, &sent); err != nil || sent.Model == "" || len(wordsOf(sent.Query)) == 0 || len(sent.Documents) == 0 {
		return cmp.Or(err, errors.New("a model, a query and documents are required"))
	}
	var results []object
	for i, text := range sent.Documents {
		found := slices.DeleteFunc(wordsOf(sent.Query), func(word string) bool { return !slices.Contains(wordsOf(text), word) })
		results = append(results, object{"index": i, "relevance_score": float64(len(found)) / float64(len(wordsOf(sent.Query)))})
	}
	x.json(http.StatusOK, object{"model": sent.Model, "results": results, "usage": object{"total_tokens": len(sent.Documents)}})
	return nil
}
