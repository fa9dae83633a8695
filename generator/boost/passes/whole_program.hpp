// Tells LLVM that no other file uses the names of a program that has its own main. Then `int mod =
// 998244353;` is a constant, a global array is no other pointer's target, and a function may be fitted to its
// callers.
#pragma once

#include <dlfcn.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>

#include <string>

namespace pond_passes {

struct CloseWholeProgram : llvm::PassInfoMixin<CloseWholeProgram> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) {
    const llvm::Function* const main = module.getFunction("main");
    if (!main || main->isDeclaration()) return llvm::PreservedAnalyses::all();
    const std::string assembly = assembly_in(module);
    for (llvm::GlobalObject& object : module.global_objects()) {
      if (object.isDeclaration() || !object.hasExternalLinkage() || object.hasSection() || &object == main)
        continue;
      const std::string name = object.getName().str();
      if (!is_known_to_libraries(name) && assembly.find(name) == std::string::npos)
        object.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
    return llvm::PreservedAnalyses::none();
  }

  // A program's own operator new, malloc or environ serves the C and C++ libraries too. clang has loaded
  // both.
  static bool is_known_to_libraries(const std::string& name) {
    return name.starts_with("__") || dlsym(RTLD_DEFAULT, name.c_str()) != nullptr;
  }

  static std::string assembly_in(const llvm::Module& module) {
    std::string text = module.getModuleInlineAsm();
    for (const llvm::Function& function : module)
      for (const llvm::Instruction& instruction : llvm::instructions(function))
        if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction); call && call->isInlineAsm())
          text += llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString();
    return text;
  }
};

}  // namespace pond_passes
