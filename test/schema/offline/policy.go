package offline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	registration "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/admission"
	admissioncel "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"
)

// oldestCEL is what Kubernetes 1.30, the first that has the policies' API, allows a new expression.
var oldestCEL = environment.MustBaseEnvSet(version.MajorMinor(1, 29))

// A Policy is a ValidatingAdmissionPolicy, compiled and evaluated as a server does it.
type Policy struct {
	rules                             []registration.NamedRuleWithOperations
	conditions, validations, messages admissioncel.ConditionEvaluator
}

type expression struct {
	name, text string
	returns    *cel.Type
}

func (e expression) GetName() string          { return e.name }
func (e expression) GetExpression() string    { return e.text }
func (e expression) ReturnTypes() []*cel.Type { return []*cel.Type{e.returns} }

// Compile fails on an expression that Kubernetes 1.30 would not take.
func Compile(u *unstructured.Unstructured) (*Policy, error) {
	var policy registration.ValidatingAdmissionPolicy
	if err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(u.Object, &policy, true); err != nil {
		return nil, err
	}
	compiler, err := admissioncel.NewCompositedCompiler(oldestCEL)
	if err != nil {
		return nil, err
	}
	var faults []error
	for _, v := range policy.Spec.Variables {
		compiled := compiler.CompileAndStoreVariable(expression{v.Name, v.Expression, cel.AnyType}, admissioncel.OptionalVariableDeclarations{}, environment.NewExpressions)
		if compiled.Error != nil {
			faults = append(faults, fmt.Errorf("the variable %s: %w", v.Name, compiled.Error))
		}
	}
	var conditions, validations, messages []admissioncel.ExpressionAccessor
	for _, c := range policy.Spec.MatchConditions {
		conditions = append(conditions, expression{text: c.Expression, returns: cel.BoolType})
	}
	for _, v := range policy.Spec.Validations {
		validations = append(validations, expression{text: v.Expression, returns: cel.BoolType})
		messages = append(messages, expression{text: v.MessageExpression, returns: cel.StringType})
	}
	compile := func(expressions []admissioncel.ExpressionAccessor) admissioncel.ConditionEvaluator {
		compiled := compiler.CompileCondition(expressions, admissioncel.OptionalVariableDeclarations{}, environment.NewExpressions)
		faults = append(faults, compiled.CompilationErrors()...)
		return compiled
	}
	p := &Policy{rules: policy.Spec.MatchConstraints.ResourceRules, conditions: compile(conditions), validations: compile(validations), messages: compile(messages)}
	return p, errors.Join(faults...)
}

// Refusals returns the policy's messages for an update of a stored object, or for a create if that is
// nil. An expression that fails or costs too much is an error, although a server would then admit the object.
func (p *Policy) Refusals(ctx context.Context, plural string, sent, stored *unstructured.Unstructured) (refusals []string, err error) {
	operation, gvk := admission.Create, sent.GroupVersionKind()
	var old runtime.Object
	if stored != nil {
		operation, old = admission.Update, stored
	}
	resource := gvk.GroupVersion().WithResource(plural)
	write := admission.NewAttributesRecord(sent, old, gvk, sent.GetNamespace(), sent.GetName(), resource, "", operation, nil, false, nil)
	if !slices.ContainsFunc(p.rules, func(r registration.NamedRuleWithOperations) bool {
		return (&rules.Matcher{Rule: r.RuleWithOperations, Attr: write}).Matches()
	}) {
		return nil, nil
	}
	versioned := &admission.VersionedAttributes{Attributes: write, VersionedKind: gvk, VersionedObject: sent, VersionedOldObject: old}
	request := admissioncel.CreateAdmissionRequest(write, metav1.GroupVersionResource(resource), metav1.GroupVersionKind(gvk))
	budget := int64(celconfig.RuntimeCELCostBudget)
	evaluate := func(expressions admissioncel.ConditionEvaluator) (results []admissioncel.EvaluationResult, err error) {
		results, budget, err = expressions.ForInput(ctx, versioned, request, admissioncel.OptionalVariableBindings{}, nil, budget)
		return results, err
	}

	conditions, err := evaluate(p.conditions)
	if unmet, err := falseOnes(conditions, err); err != nil || len(unmet) > 0 {
		return nil, err
	}
	failed, err := falseOnes(evaluate(p.validations))
	if err != nil || len(failed) == 0 {
		return nil, err
	}
	messages, err := evaluate(p.messages)
	if err != nil {
		return nil, err
	}
	for _, i := range failed {
		if messages[i].Error != nil {
			return nil, messages[i].Error
		}
		message := fmt.Sprint(messages[i].EvalResult.Value())
		if len(message) > celconfig.MaxEvaluatedMessageExpressionSizeBytes || strings.Contains(message, "\n") {
			return nil, fmt.Errorf("a server would not show the message %q", message)
		}
		refusals = append(refusals, message)
	}
	return refusals, nil
}

// falseOnes returns the indices of the results that are not true.
func falseOnes(results []admissioncel.EvaluationResult, err error) (indices []int, _ error) {
	for i, result := range results {
		if err = errors.Join(err, result.Error); result.Error == nil && result.EvalResult.Value() != true {
			indices = append(indices, i)
		}
	}
	return indices, err
}
