package takeover

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/model/startup"
)

// runtime finds what a DeploymentRuntimeConfig gives a provider that ours ignores, or does
// not start with. It quotes no value. The names are those of the variables from envFrom.
func (f findings) runtime(p provider, names []string) {
	say := func(severity Severity, topic Topic, text string) {
		f.add(severity, topic, fmt.Sprintf("DeploymentRuntimeConfig %s %s", p.runtimeConfig, text), p.key)
	}
	for _, argument := range arguments(p.container) {
		if fault := refusal(argument); fault != "" {
			say(Blocks, Runtime, "passes "+fault+", and our provider would not start")
		}
	}
	for _, variable := range p.container.Env {
		names = append(names, variable.Name)
		// Kubernetes fills in $(NAME), and what comes of that is not known here.
		if _, err := start(nil, variable); err != nil && !strings.Contains(variable.Value, "$(") {
			say(Blocks, Runtime, "sets "+variable.Name+" to a value that our provider would not start with")
		}
	}
	for _, name := range names {
		if severity, advice := ignored(name); advice != "" {
			say(severity, Variables, "sets "+name+", which we ignore: "+advice)
		}
	}
}

// arguments returns each of a container's flags with the words that follow it.
func arguments(c corev1.Container) (all [][]string) {
	for _, word := range slices.Concat(c.Command[min(1, len(c.Command)):], c.Args) {
		if strings.HasPrefix(word, "-") || all == nil {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], word)
	}
	return all
}

var errStrayWord = errors.New("a word is no flag")

// start reads a command line and one variable as a provider does.
func start(args []string, variable corev1.EnvVar) (tenants credentials.Options, _ error) {
	var settings startup.Settings
	flags := pflag.NewFlagSet("provider", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	settings.AddFlags(flags)
	tenants.AddFlags(flags)
	err := flags.Parse(args)
	if err == nil && flags.NArg() > 0 {
		err = errStrayWord
	}
	if err == nil {
		err = settings.Complete(flags, func(name string) string { return map[string]string{variable.Name: variable.Value}[name] })
	}
	return tenants, err
}

// refusal describes an argument that a provider refuses, or is empty.
func refusal(argument []string) string {
	_, err := start(argument, corev1.EnvVar{})
	name, _, _ := strings.Cut(argument[0], "=")
	name, _, _ = strings.Cut(name, " ")
	switch {
	case err == nil:
		return ""
	case errors.As(err, new(*pflag.NotExistError)):
		return name + ", which we lack"
	case strings.Contains(strings.Join(argument, " "), "$("):
		return ""
	case !strings.HasPrefix(name, "-"):
		return "an argument that is no flag"
	}
	return name + " with a value that we refuse"
}
