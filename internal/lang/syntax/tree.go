package syntax

// Kind says what a [Node] is, and so what its fields hold.
type Kind int

// The kinds of node.
const (
	Literal     Kind = iota // Value.
	Name                    // Text.
	List                    // Args are the items.
	Map                     // Args are Entry and Spread nodes.
	Entry                   // Args are the key and the value.
	Spread                  // Args[0] is spread.
	Unary                   // Text is the operator.
	Binary                  // Text is the operator.
	Conditional             // Args are the test and the two results.
	Member                  // Text is ".", "?." or "["; Args are the owner and the key.
	Method                  // As Member, and the arguments follow.
	Call                    // Text is the function; Args are the arguments.
	Filter                  // As Call, with the subject first.
	Test                    // As Filter.
	Named                   // An argument: Text is its name and Args[0] its value.
	Arrow                   // Args are the parameters' names, then the body.
	Custom                  // A language's own node. Value means what the language says.
)

// Node is one part of a parsed expression.
type Node struct {
	Kind Kind
	// At is the byte offset that an error points to.
	At    int
	Text  string
	Value any
	Args  []*Node
	// Parenthesised is set if the author put the node in parentheses.
	Parenthesised bool
}

// NewNode returns a node with children.
func NewNode(kind Kind, at int, text string, args ...*Node) *Node {
	return &Node{Kind: kind, At: at, Text: text, Args: args}
}

// NewLiteral returns a node for a constant.
func NewLiteral(at int, v any) *Node { return &Node{Kind: Literal, At: at, Value: v} }
