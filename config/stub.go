package config
import . "github.com/providerazure/provider-azure/internal/declare"
var alertsManagement, containerRegistry, dataProtection, insights, keyVault, machineLearning, managedIdentity, network, operationalInsights, postgreSQL func() []Declaration
