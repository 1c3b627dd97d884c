package declare

// TenantWhen is for an optional tenant that Azure needs while a condition holds, although azurerm's schema doesn't say so.
func TenantWhen(path string, when *Condition) Option {
	return onFields(func(f *Field) { f.TenantWhen = when }, path)
}

// ForeignTenant is for a tenant that is seldom the configuration's, so that the user must give it.
func ForeignTenant(path string) Option {
	return onFields(func(f *Field) { f.ForeignTenant = true }, path)
}
