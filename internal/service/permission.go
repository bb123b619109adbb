package service

// Permission is the right to do one kind of thing. The names are FlowDrop's, where it has one.
type Permission string

// The permissions. Administer implies all the others.
const (
	Administer Permission = "administer flowdrop"

	ViewWorkflows    Permission = "view flowdrop_workflow"
	CreateWorkflows  Permission = "create flowdrop_workflow"
	EditWorkflows    Permission = "edit flowdrop_workflow"
	PublishWorkflows Permission = "publish flowdrop_workflow"
	DeleteWorkflows  Permission = "delete flowdrop_workflow"
	ExecuteWorkflows Permission = "execute flowdrop_workflow"
	ViewSchemas      Permission = "access workflow schemas"

	ViewTriggers       Permission = "view flowdrop triggers"
	AdministerTriggers Permission = "administer flowdrop triggers"
	InvokeWorkflows    Permission = "use orchestration connect"

	ViewAnyRun   Permission = "view any flowdrop_pipeline"
	ViewOwnRun   Permission = "view own flowdrop_pipeline"
	ViewAnyJob   Permission = "view any flowdrop_job"
	ViewOwnJob   Permission = "view own flowdrop_job"
	CancelAnyRun Permission = "cancel any flowdrop_pipeline"
	CancelOwnRun Permission = "cancel own flowdrop_pipeline"
	PauseAnyRun  Permission = "pause any flowdrop_pipeline"
	PauseOwnRun  Permission = "pause own flowdrop_pipeline"

	AnswerAny      Permission = "resolve any flowdrop interrupts"
	AnswerOwn      Permission = "resolve own flowdrop interrupts"
	AnswerCallback Permission = "resolve flowdrop interrupts via callback"

	AdministerSessions Permission = "administer flowdrop_session"
	CreateSessions     Permission = "create flowdrop_session"
	TakeTurns          Permission = "execute session workflow"
	EditAnySession     Permission = "edit any flowdrop_session"
	ViewAnySession     Permission = "view any flowdrop_session"
	ViewOwnSession     Permission = "view own flowdrop_session"
	ViewAnyMessage     Permission = "view any flowdrop_session_message"
	ViewOwnMessage     Permission = "view own flowdrop_session_message"
	DeleteAnySession   Permission = "delete any flowdrop_session"
	DeleteOwnSession   Permission = "delete own flowdrop_session"
	ViewMemory         Permission = "view memory"
	EditMemory         Permission = "edit memory"

	AdministerForms Permission = "administer forms"
	ViewEntries     Permission = "view entries"
	EditEntries     Permission = "edit entries"

	ViewNodeTypes          Permission = "view flowdrop_node_type"
	AdministerNodeTypes    Permission = "administer flowdrop_node_type"
	AdministerConfirmation Permission = "administer flowdrop confirmation policy"
	ViewCategories         Permission = "view flowdrop_node_category"
	AdministerCategories   Permission = "administer flowdrop_node_category"

	AdministerUsers      Permission = "administer users"
	AdministerSecrets    Permission = "administer secrets"
	AdministerProviders  Permission = "administer model providers"
	AdministerMail       Permission = "administer mail"
	AdministerPublishers Permission = "administer trusted publishers"
	ViewAuditLog         Permission = "view audit log"
	ViewMetrics          Permission = "view metrics"
)

// Need lists permissions of which any one will do. An empty one needs only an identity.
type Need []Permission
