package rules

import "github.com/expr-lang/expr/ast"

// lazyNames read as variables in an expression, but cost a look at the disk. Each is compiled as a call of the
// environment's function of that name with a $ before it, so that only an expression which reaches one pays for it.
var lazyNames = [...]string{"branch", "defaultBranch"}

// callLazyNames leaves a name alone in an expression that declares it with let.
func callLazyNames(root *ast.Node) {
	for _, name := range lazyNames {
		declares := func(node ast.Node) bool {
			let, ok := node.(*ast.VariableDeclaratorNode)
			return ok && let.Name == name
		}
		if ast.Find(*root, declares) == nil {
			ast.Walk(root, lazyName(name))
		}
	}
}

type lazyName string

// Visit implements ast.Visitor.
func (name lazyName) Visit(node *ast.Node) {
	if identifier, ok := (*node).(*ast.IdentifierNode); ok && identifier.Value == string(name) {
		ast.Patch(node, &ast.CallNode{Callee: &ast.IdentifierNode{Value: "$" + identifier.Value}})
	}
}
