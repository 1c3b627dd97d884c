# A SQL server with a generated password, and a serverless database.
#
# On Azure, replace the server's name, and the addresses that may reach it.
apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: sql
  namespace: default
spec:
  forProvider:
    location: westeurope
---
apiVersion: sql.azure.m.upbound.io/v1beta1
kind: MSSQLServer
metadata:
  name: shop-sql
  namespace: default
  annotations:
    # Each new value gives the server a new password.
    azure.upbound.io/rotate-password: "1"
    lifecycle.azure.upbound.io/update: "connectionPolicy: Proxy"
spec:
  forProvider:
    resourceGroupNameRef:
      name: sql
    location: westeurope
    version: "12.0"
    administratorLogin: shop
    autoGeneratePassword: true
    administratorLoginPasswordSecretRef:
      name: shop-sql-password
      key: password
  writeConnectionSecretToRef:
    name: shop-sql
  publish:
    secretKeys:
      DB_HOST: status.atProvider.fullyQualifiedDomainName
      DB_PASSWORD: password
---
apiVersion: sql.azure.m.upbound.io/v1beta1
kind: MSSQLFirewallRule
metadata:
  name: office
  namespace: default
  annotations:
    lifecycle.azure.upbound.io/update: "endIpAddress: 203.0.113.30"
spec:
  forProvider:
    serverIdRef:
      name: shop-sql
    startIpAddress: 203.0.113.10
    endIpAddress: 203.0.113.20
---
apiVersion: sql.azure.m.upbound.io/v1beta1
kind: MSSQLDatabase
metadata:
  name: orders
  namespace: default
spec:
  forProvider:
    serverIdRef:
      name: shop-sql
    skuName: GP_S_Gen5_2
    minCapacity: 0.5
    autoPauseDelayInMinutes: 60
    shortTermRetentionPolicy:
      retentionDays: 14
