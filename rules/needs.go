package source

import (
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// neededOptions returns options of which a command must have one for a condition to hold, or nil if there are none such.
// Most conditions ask about options that most commands lack, and knowing that spares the hook their compilation.
func neededOptions(condition string) []string {
	tree, err := parser.Parse(condition)
	if err != nil {
		return nil
	}
	return needs(tree.Node)
}

func needs(node ast.Node) []string {
	switch node := node.(type) {
	case *ast.CallNode:
		return optionsOf(node, "flag")
	case *ast.BuiltinNode:
		if node.Name == "any" {
			return optionsOf(node.Arguments[0], "values", "leading")
		}
	case *ast.BinaryNode:
		return binaryNeeds(node)
	}
	return nil
}

func binaryNeeds(node *ast.BinaryNode) []string {
	left, right := needs(node.Left), needs(node.Right)
	switch node.Operator {
	case "&&":
		if left != nil {
			return left
		}
		return right
	case "||":
		if left != nil && right != nil {
			return slices.Concat(left, right)
		}
	case "==":
		if isText(node.Right) {
			return optionsOf(node.Left, "value")
		}
	case "in":
		if list, ok := node.Right.(*ast.ArrayNode); ok && !slices.ContainsFunc(list.Nodes, func(n ast.Node) bool { return !isText(n) }) {
			return optionsOf(node.Left, "value")
		}
	}
	return nil
}

func isText(node ast.Node) bool {
	text, ok := node.(*ast.StringNode)
	return ok && text.Value != ""
}

// optionsOf returns the arguments of a call of one of the functions, if all are written out.
func optionsOf(node ast.Node, functions ...string) []string {
	call, ok := node.(*ast.CallNode)
	if !ok || !slices.Contains(functions, call.Callee.String()) {
		return nil
	}
	var names []string
	for _, argument := range call.Arguments {
		name, ok := argument.(*ast.StringNode)
		if !ok {
			return nil
		}
		names = append(names, name.Value)
	}
	return names
}
