package service

import (
	"fmt"
	"net/http"

	"tabwright/runtime/api"
)

// Handler serves the routes of package api.
func (s *Service) Handler() http.Handler {
	r := routes{}
	stream(r, api.WatchState, s.watchState)
	command(r, api.SaveSettings, s.saveSettings)
	command(r, api.Reset, s.reset)
	command(r, api.SetAccess, s.setAccess)
	route(r, api.SaveEndpoint, s.saveEndpoint)
	command(r, api.DeleteEndpoint, s.deleteEndpoint)
	route(r, api.TestEndpoint, s.testEndpoint)
	route(r, api.ListModels, s.listModels)
	s.connectionRoutes(r)
	s.approvalRoutes(r)

	route(r, api.OpenChat, s.openChat)
	route(r, api.NewChat, s.newChat)
	command(r, api.RenameChat, s.renameChat)
	command(r, api.SetMode, s.setMode)
	command(r, api.UseTemplate, s.useTemplate)
	command(r, api.DeleteChat, s.deleteChat)
	route(r, api.SearchChats, s.searchChats)
	stream(r, api.WatchChat, s.watchChat)
	command(r, api.Send, s.send)
	command(r, api.Stop, s.stop)
	command(r, api.Continue, s.resume)
	command(r, api.ApprovePlan, s.approvePlan)

	stream(r, api.WatchWorkspace, s.watchWorkspace)
	command(r, api.SetProvider, s.setProvider)
	route(r, api.MoveWorkspace, s.moveWorkspace)
	command(r, api.InstallDependencies, s.installDependencies)
	route(r, api.ListFiles, s.listFiles)
	route(r, api.ViewFile, s.viewFile)
	route(r, api.SaveFile, s.saveFile)
	command(r, api.UndoEdit, s.undoEdit)
	upload(r, api.ImportArchive, s.importArchive)
	upload(r, api.ImportFiles, s.importFiles)
	download(r, api.ExportZip, s.exportZip)
	download(r, api.RawFile, s.rawFile)
	handle(r, string(api.Preview), s.previewFetch)
	upload(r, api.PreviewSend, s.previewSend)
	route(r, api.PreviewPages, s.previewPages)
	s.workbenchRoutes(r)
	s.deployRoutes(r)
	s.senseRoutes(r)
	s.attachmentRoutes(r)
	s.mcpRoutes(r)
	s.memoryRoutes(r)

	stream(r, api.WatchTimeline, s.watchTimeline)
	route(r, api.Compare, s.compare)
	route(r, api.CompareFile, s.compareFile)
	route(r, api.PlanRestore, s.planRestore)
	command(r, api.Restore, s.restore)
	route(r, api.ForkChat, s.forkChat)
	download(r, api.ExportPatch, s.exportPatch)

	route(r, api.ListWorkspaces, s.listWorkspaces)
	route(r, api.NewWorkspace, s.newWorkspace)
	command(r, api.RenameWorkspace, s.renameWorkspace)
	command(r, api.DeleteWorkspace, s.deleteWorkspace)
	route(r, api.JoinWorkspace, s.joinWorkspace)
	route(r, api.FindPaths, s.findPaths)

	download(r, api.Backup, s.backUp)
	upload(r, api.RestoreBackup, s.restoreBackup)

	stream(r, api.WatchFolder, s.watchFolder)
	route(r, api.ReviewFolder, s.reviewFolder)
	command(r, api.WriteFolder, s.writeFolder)
	command(r, api.SettleConflict, s.settleConflict)
	return r
}

// Unavailable returns the handler of a Worker that could not open its storage.
func Unavailable(cause error) http.Handler {
	message := fmt.Sprintf("Tabwright cannot open its storage: %v. Let this site store data, then reload.", cause)
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, message, http.StatusInsufficientStorage)
	})
}
